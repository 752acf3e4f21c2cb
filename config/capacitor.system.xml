<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2.8"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="0"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="23"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
		<Particle mass="35"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force alpha="0" cutoff=".9" dispersionCorrection="0" ewaldTolerance=".0005" exceptionsUsePeriodic="0" forceGroup="0" includeDirectSpace="1" ljAlpha="0" ljnx="0" ljny="0" ljnz="0" method="2" name="NonbondedForce" nx="0" ny="0" nz="0" recipForceGroup="-1" rfDielectric="78.3" switchingDistance="-1" type="NonbondedForce" useSwitchingFunction="0" version="4">
			<GlobalParameters/>
			<ParticleOffsets/>
			<ExceptionOffsets/>
			<Particles>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps="2" q="0" sig=".25"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".24"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
				<Particle eps=".5" q="0" sig=".44"/>
			</Particles>
			<Exceptions/>
		</Force>
		<Force alpha="0" cgTolerance=".0001" chargeConstraintTarget="0" constantPotentialMethod="1" cutoff=".9" ewaldTolerance=".0005" exceptionsUsePeriodic="0" forceGroup="0" name="ConstantPotentialForce" nx="0" ny="0" nz="0" type="ConstantPotentialForce" useChargeConstraint="1" usePreconditioner="1" version="1">
			<ExternalField x="0" y="0" z="-34.459047186896434"/>
			<Particles>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="0"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
				<Particle q="-1"/>
			</Particles>
			<Exceptions/>
			<Electrodes>
				<Electrode gaussianWidth=".055" potential="-48.24266606165501" thomasFermiScale="0">
					<Particles>
						<Particle index="0"/>
						<Particle index="1"/>
						<Particle index="2"/>
						<Particle index="3"/>
						<Particle index="4"/>
						<Particle index="5"/>
						<Particle index="6"/>
						<Particle index="7"/>
						<Particle index="8"/>
						<Particle index="9"/>
						<Particle index="10"/>
						<Particle index="11"/>
						<Particle index="12"/>
						<Particle index="13"/>
						<Particle index="14"/>
						<Particle index="15"/>
						<Particle index="16"/>
						<Particle index="17"/>
						<Particle index="18"/>
						<Particle index="19"/>
						<Particle index="20"/>
						<Particle index="21"/>
						<Particle index="22"/>
						<Particle index="23"/>
						<Particle index="24"/>
						<Particle index="25"/>
						<Particle index="26"/>
						<Particle index="27"/>
						<Particle index="28"/>
						<Particle index="29"/>
						<Particle index="30"/>
						<Particle index="31"/>
						<Particle index="32"/>
						<Particle index="33"/>
						<Particle index="34"/>
						<Particle index="35"/>
						<Particle index="36"/>
						<Particle index="37"/>
						<Particle index="38"/>
						<Particle index="39"/>
						<Particle index="40"/>
						<Particle index="41"/>
						<Particle index="42"/>
						<Particle index="43"/>
						<Particle index="44"/>
						<Particle index="45"/>
						<Particle index="46"/>
						<Particle index="47"/>
						<Particle index="48"/>
						<Particle index="49"/>
						<Particle index="50"/>
						<Particle index="51"/>
						<Particle index="52"/>
						<Particle index="53"/>
						<Particle index="54"/>
						<Particle index="55"/>
						<Particle index="56"/>
						<Particle index="57"/>
						<Particle index="58"/>
						<Particle index="59"/>
						<Particle index="60"/>
						<Particle index="61"/>
						<Particle index="62"/>
						<Particle index="63"/>
						<Particle index="64"/>
						<Particle index="65"/>
						<Particle index="66"/>
						<Particle index="67"/>
						<Particle index="68"/>
						<Particle index="69"/>
						<Particle index="70"/>
						<Particle index="71"/>
						<Particle index="72"/>
						<Particle index="73"/>
						<Particle index="74"/>
						<Particle index="75"/>
						<Particle index="76"/>
						<Particle index="77"/>
						<Particle index="78"/>
						<Particle index="79"/>
						<Particle index="80"/>
						<Particle index="81"/>
						<Particle index="82"/>
						<Particle index="83"/>
						<Particle index="84"/>
						<Particle index="85"/>
						<Particle index="86"/>
						<Particle index="87"/>
						<Particle index="88"/>
						<Particle index="89"/>
						<Particle index="90"/>
						<Particle index="91"/>
						<Particle index="92"/>
						<Particle index="93"/>
						<Particle index="94"/>
						<Particle index="95"/>
						<Particle index="96"/>
						<Particle index="97"/>
						<Particle index="98"/>
						<Particle index="99"/>
					</Particles>
				</Electrode>
				<Electrode gaussianWidth=".055" potential="48.24266606165501" thomasFermiScale="0">
					<Particles>
						<Particle index="100"/>
						<Particle index="101"/>
						<Particle index="102"/>
						<Particle index="103"/>
						<Particle index="104"/>
						<Particle index="105"/>
						<Particle index="106"/>
						<Particle index="107"/>
						<Particle index="108"/>
						<Particle index="109"/>
						<Particle index="110"/>
						<Particle index="111"/>
						<Particle index="112"/>
						<Particle index="113"/>
						<Particle index="114"/>
						<Particle index="115"/>
						<Particle index="116"/>
						<Particle index="117"/>
						<Particle index="118"/>
						<Particle index="119"/>
						<Particle index="120"/>
						<Particle index="121"/>
						<Particle index="122"/>
						<Particle index="123"/>
						<Particle index="124"/>
						<Particle index="125"/>
						<Particle index="126"/>
						<Particle index="127"/>
						<Particle index="128"/>
						<Particle index="129"/>
						<Particle index="130"/>
						<Particle index="131"/>
						<Particle index="132"/>
						<Particle index="133"/>
						<Particle index="134"/>
						<Particle index="135"/>
						<Particle index="136"/>
						<Particle index="137"/>
						<Particle index="138"/>
						<Particle index="139"/>
						<Particle index="140"/>
						<Particle index="141"/>
						<Particle index="142"/>
						<Particle index="143"/>
						<Particle index="144"/>
						<Particle index="145"/>
						<Particle index="146"/>
						<Particle index="147"/>
						<Particle index="148"/>
						<Particle index="149"/>
						<Particle index="150"/>
						<Particle index="151"/>
						<Particle index="152"/>
						<Particle index="153"/>
						<Particle index="154"/>
						<Particle index="155"/>
						<Particle index="156"/>
						<Particle index="157"/>
						<Particle index="158"/>
						<Particle index="159"/>
						<Particle index="160"/>
						<Particle index="161"/>
						<Particle index="162"/>
						<Particle index="163"/>
						<Particle index="164"/>
						<Particle index="165"/>
						<Particle index="166"/>
						<Particle index="167"/>
						<Particle index="168"/>
						<Particle index="169"/>
						<Particle index="170"/>
						<Particle index="171"/>
						<Particle index="172"/>
						<Particle index="173"/>
						<Particle index="174"/>
						<Particle index="175"/>
						<Particle index="176"/>
						<Particle index="177"/>
						<Particle index="178"/>
						<Particle index="179"/>
						<Particle index="180"/>
						<Particle index="181"/>
						<Particle index="182"/>
						<Particle index="183"/>
						<Particle index="184"/>
						<Particle index="185"/>
						<Particle index="186"/>
						<Particle index="187"/>
						<Particle index="188"/>
						<Particle index="189"/>
						<Particle index="190"/>
						<Particle index="191"/>
						<Particle index="192"/>
						<Particle index="193"/>
						<Particle index="194"/>
						<Particle index="195"/>
						<Particle index="196"/>
						<Particle index="197"/>
						<Particle index="198"/>
						<Particle index="199"/>
					</Particles>
				</Electrode>
			</Electrodes>
		</Force>
	</Forces>
</System>
